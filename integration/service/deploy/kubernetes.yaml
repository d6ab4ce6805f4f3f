# An example that has not been run on a cluster. Build an image that holds
# bloomline-serve, and make the Secret "bloomline" with the files named below.
apiVersion: apps/v1
kind: Deployment
metadata: {name: bloomline}
spec:
  selector:
    matchLabels: {app: bloomline}
  template:
    metadata:
      labels: {app: bloomline}
    spec:
      containers:
        - name: bloomline
          image: YOUR_IMAGE
          command: [bloomline-serve]
          args:
            - --host=0.0.0.0
            - --port=8443
            - --tls-cert-file=/secrets/tls.crt
            - --tls-key-file=/secrets/tls.key
            - --token-file=/secrets/tokens
            - --admin-token-file=/secrets/admin-tokens
            - --secret-file=/secrets/secret
            - --redis=redis-0.redis:6379,redis-1.redis:6379,redis-2.redis:6379
            - --redis-tls
            - --redis-ca-file=/secrets/redis-ca.crt
            - --redis-server-name=redis
            - --redis-user=bloomline
            - --redis-password-file=/secrets/redis-password
          ports: [{name: https, containerPort: 8443}]
          livenessProbe:
            httpGet: {path: /healthz, port: https, scheme: HTTPS}
          readinessProbe:
            httpGet: {path: /readyz, port: https, scheme: HTTPS}
            timeoutSeconds: 2
          lifecycle:
            # Lets the Service stop sending before the listener closes.
            preStop:
              exec: {command: [sleep, "5"]}
          resources:
            requests: {cpu: "1", memory: 256Mi}
          securityContext:
            runAsUser: 65534
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
          volumeMounts: [{name: secrets, mountPath: /secrets, readOnly: true}]
      volumes:
        - name: secrets
          secret: {secretName: bloomline}
---
apiVersion: v1
kind: Service
metadata: {name: bloomline}
spec:
  selector: {app: bloomline}
  ports: [{name: https, port: 443, targetPort: https}]
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: bloomline}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: bloomline}
  minReplicas: 2
  maxReplicas: 20
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 60}
